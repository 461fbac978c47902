package io.voltlake.check.check;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a command found, for people and for programs. */
public interface Report {
  Validity validity();

  ObjectNode toJson();

  String toText();
}
