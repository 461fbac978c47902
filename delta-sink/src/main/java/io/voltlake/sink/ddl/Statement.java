package io.voltlake.sink.ddl;

import io.voltlake.sink.config.SettingsException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The tokens of one DDL statement, read from left to right. Words are in lower case. */
final class Statement {
  private final String where;
  private final List<String> tokens;
  private int position;

  Statement(String where, List<String> tokens) {
    this.where = where;
    this.tokens = List.copyOf(tokens);
  }

  boolean hasMore() {
    return position < tokens.size();
  }

  /** The next token, or "" at the end. */
  String peek() {
    return hasMore() ? tokens.get(position) : "";
  }

  /** Moves past these tokens if they come next. */
  boolean accept(String... expected) {
    int end = position + expected.length;
    if (end > tokens.size() || !tokens.subList(position, end).equals(List.of(expected))) {
      return false;
    }
    position = end;
    return true;
  }

  /** Whether these tokens come in a row anywhere in the statement. */
  boolean contains(String... wanted) {
    return Collections.indexOfSubList(tokens, List.of(wanted)) >= 0;
  }

  String name() {
    String token = peek();
    if (token.isEmpty() || !Character.isJavaIdentifierPart(token.charAt(0))) {
      throw error("expected a name, not " + (token.isEmpty() ? "the end" : "'" + token + "'"));
    }
    position++;
    return token;
  }

  /** Moves past one token, or past a whole group in brackets. */
  void skip() {
    if (peek().equals("(")) {
      list();
    } else {
      position++;
    }
  }

  /** Moves past a group in brackets, and returns the parts that its commas separate. */
  List<Statement> list() {
    if (!accept("(")) {
      throw error("expected a list in brackets");
    }
    return listUntil(")");
  }

  /** As {@link #list}, for parts that end at this token. VoltDB allows a comma after the last. */
  List<Statement> listUntil(String end) {
    List<Statement> parts = new ArrayList<>();
    int start = position;
    for (int depth = 0; hasMore(); position++) {
      boolean last = depth == 0 && peek().equals(end);
      if (last || (depth == 0 && peek().equals(","))) {
        if (!last || position > start) {
          parts.add(new Statement(where, tokens.subList(start, position)));
        }
        start = position + 1;
      }
      if (last) {
        position++;
        return parts;
      }
      depth += (peek().equals("(") ? 1 : 0) - (peek().equals(")") ? 1 : 0);
    }
    throw error(
        end.equals(")") ? "a bracket is never closed" : "expected " + end.toUpperCase(Locale.ROOT));
  }

  SettingsException error(String cause) {
    return new SettingsException(where + ": " + cause);
  }
}
