package io.voltlake.check.history;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import us.bpsm.edn.EdnException;
import us.bpsm.edn.Named;
import us.bpsm.edn.parser.CollectionBuilder;
import us.bpsm.edn.parser.Parseable;
import us.bpsm.edn.parser.Parser;
import us.bpsm.edn.parser.Parsers;

/** Parses one line of EDN. */
final class EdnLine {
  /**
   * Clojure prints these although EDN lacks them: 0x1f in #object[...], ratios, ##NaN, regexes,
   * vars such as #'inc, quoted symbols, #<objects> and ::keywords.
   */
  private static final Pattern CLOJURE_ONLY =
      Pattern.compile(
          "(\"(?:[^\"\\\\]++|\\\\.)*+\")"
              + "|(?<=[\\s,\\[({])(?:0x\\p{XDigit}+|-?\\d+/\\d+|##[-\\w]+|#\"(?:[^\"\\\\]++|\\\\.)*+\""
              + "|#?'[^\\s,\\[\\](){}\"]+|#<[^>]*+>++|::[^\\s,\\[\\](){}\"]+)");

  private final Parser parser =
      Parsers.newParser(
          Parsers.newParserConfigBuilder()
              .setVectorFactory(ListBuilder::new)
              .setListFactory(ListBuilder::new)
              .setSetFactory(ListBuilder::new)
              .setMapFactory(MapBuilder::new)
              .build());

  /** Returns empty for a blank line or a comment. */
  Optional<Object> parse(Lines line) {
    try {
      return parseAll(line);
    } catch (EdnException | NumberFormatException e) {
      return parseAll(new StringReader(withoutClojure(line.text().orElseThrow(() -> e))));
    }
  }

  private Optional<Object> parseAll(Reader text) {
    Parseable source = new Source(text);
    Object value = parser.nextValue(source);
    if (Parser.END_OF_INPUT.equals(value)) {
      return Optional.empty();
    }
    if (!Parser.END_OF_INPUT.equals(parser.nextValue(source))) {
      throw new IllegalArgumentException("it holds more than one value");
    }
    return Optional.of(Objects.requireNonNullElse(value, "nil"));
  }

  private static String withoutClojure(String text) {
    return CLOJURE_ONLY
        .matcher(text)
        .replaceAll(match -> match.group(1) == null ? "unreadable" : "$1");
  }

  private static final class MapBuilder implements CollectionBuilder {
    private final Map<Object, Object> fields = new HashMap<>();
    private @Nullable Object key;
    private boolean hasKey;

    @Override
    public void add(@Nullable Object element) {
      if (hasKey) {
        fields.put(key, element);
      } else {
        key = element instanceof Named named ? fullName(named) : element;
        if (fields.containsKey(key)) {
          throw new IllegalArgumentException("a map has the key " + key + " twice");
        }
      }
      hasKey = !hasKey;
    }

    @Override
    public Object build() {
      if (hasKey) {
        throw new IllegalArgumentException("a map has a key with no value");
      }
      return fields;
    }

    private static String fullName(Named key) {
      return key.getPrefix().isEmpty() ? key.getName() : key.getPrefix() + "/" + key.getName();
    }
  }

  /** The library's own source allocates a buffer for each line. */
  private static final class Source implements Parseable {
    private static final int NOTHING = -2;

    private final Reader text;
    private int unread = NOTHING;

    Source(Reader text) {
      this.text = text;
    }

    @Override
    public int read() throws IOException {
      int next = unread;
      unread = NOTHING;
      return next == NOTHING ? text.read() : next;
    }

    @Override
    public void unread(int character) {
      unread = character;
    }

    @Override
    public void close() {}
  }
}
