package io.voltlake.check.history;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses one line of JSON into the values that {@link EdnLine} gives. */
final class JsonLine {
  private final JsonFactory json =
      JsonFactory.builder()
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  Object parse(Lines line) throws IOException {
    try (JsonParser parser = json.createParser(line)) {
      parser.nextToken();
      Object value = object(parser);
      if (parser.nextToken() != null) {
        throw new IllegalArgumentException("it holds more than one value");
      }
      return value;
    }
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> array(parser);
      case VALUE_NUMBER_INT -> wholeNumber(parser);
      case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
      case VALUE_NULL -> null;
      default -> parser.getText();
    };
  }

  private static Object wholeNumber(JsonParser parser) throws IOException {
    if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
      return parser.getBigIntegerValue();
    }
    return parser.getLongValue();
  }

  private static Object object(JsonParser parser) throws IOException {
    Map<String, Object> fields = new HashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = Values.name(parser.currentName());
      if (fields.containsKey(key)) {
        throw new IllegalArgumentException("an object has the key " + key + " twice");
      }
      parser.nextToken();
      fields.put(key, value(parser));
    }
    return fields;
  }

  private static Object array(JsonParser parser) throws IOException {
    ListBuilder elements = new ListBuilder();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(value(parser));
    }
    return elements.build();
  }
}
