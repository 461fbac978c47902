package io.voltlake.check.history;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import us.bpsm.edn.Named;
import us.bpsm.edn.TaggedValue;

/** Gives meaning to parsed values, the same for EDN and JSON. A map's keys are strings in both. */
final class Values {
  private Values() {}

  /** The record behind a tag such as {@code #jepsen.history.Op}. */
  static @Nullable Object untagged(@Nullable Object value) {
    return value instanceof TaggedValue tagged ? untagged(tagged.getValue()) : value;
  }

  /** A keyword's name, with no colon even if it was written as a string. */
  static String name(@Nullable Object value) {
    String text = value instanceof Named named ? named.getName() : String.valueOf(value);
    return text.startsWith(":") ? text.substring(1) : text;
  }

  /** One entry or a vector of them; null for no value. */
  static @Nullable IdTable ids(@Nullable Object tagged) {
    Object value = untagged(tagged);
    if (value == null) {
      return null;
    }
    if (value instanceof ListBuilder.Packed packed) {
      if (packed.problem() != null) {
        throw packed.problem();
      }
      return packed.ids();
    }
    IdTable ids = new IdTable();
    if (value instanceof List<?> entries) {
      entries.forEach(entry -> addEntry(entry, ids));
    } else {
      addEntry(value, ids);
    }
    return ids;
  }

  /** Takes {@code 7}, {@code [7 "payload"]} or {@code {:id 7 :payload "payload"}}. */
  static void addEntry(@Nullable Object tagged, IdTable ids) {
    Object entry = untagged(tagged);
    if (entry instanceof List<?> pair && pair.size() == 2) {
      ids.add(id(pair.get(0)), Digest.of(text(pair.get(1))), 0);
    } else if (entry instanceof Map<?, ?> fields && fields.containsKey("id")) {
      ids.add(id(fields.get("id")), payload(fields), 0);
    } else {
      ids.add(id(entry), Digest.NONE, 0);
    }
  }

  /** All the other fields are the payload; a lone one stands for itself, whatever its name. */
  private static long payload(Map<?, ?> fields) {
    Map<Object, Object> rest = new HashMap<>(fields);
    rest.remove("id");
    if (rest.isEmpty()) {
      return Digest.NONE;
    }
    return Digest.of(text(rest.size() == 1 ? rest.values().iterator().next() : rest));
  }

  private static long id(@Nullable Object value) {
    if (value instanceof Long id) {
      return id;
    }
    // JavaScript writes 64-bit ids as strings. A float is refused, since it may have lost digits.
    if (value instanceof BigInteger || value instanceof String) {
      try {
        return Long.parseLong(value.toString());
      } catch (NumberFormatException e) {
        throw notAnId(value);
      }
    }
    throw notAnId(value);
  }

  private static IllegalArgumentException notAnId(@Nullable Object value) {
    return new IllegalArgumentException(
        "%.40s is not an id, which is a whole number of 64 bits with a sign".formatted(value));
  }

  private static String text(@Nullable Object tagged) {
    Object value = untagged(tagged);
    if (value instanceof Map<?, ?> fields) {
      return fields.entrySet().stream()
          .map(field -> field.getKey() + "=" + Digest.of(text(field.getValue())))
          .sorted()
          .toList()
          .toString();
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(element -> Digest.of(text(element))).toList().toString();
    }
    if (value instanceof ListBuilder.Packed) {
      throw new IllegalArgumentException("a payload holds a vector of thousands; give a checksum");
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return value instanceof Named named ? named.getName() : String.valueOf(value);
  }
}
