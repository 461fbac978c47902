package io.voltlake.sink.text;

/** A record that cannot be read exactly. The message says why, and what to do. */
public final class BadRecord extends Exception {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARACTERS = 60;

  private final boolean lacksIdentity;

  public BadRecord(String reason) {
    this(reason, false);
  }

  private BadRecord(String reason, boolean lacksIdentity) {
    super(reason, null, false, false);
    this.lacksIdentity = lacksIdentity;
  }

  static BadRecord withoutIdentity(String stream) {
    return new BadRecord(noIdentity(stream), true);
  }

  static String noIdentity(String stream) {
    return "rows of "
        + stream
        + " were exported with skipinternals, so they have no identity and repeats cannot be"
        + " recognised. Turn skipinternals off in the exporter, or accept duplicates with"
        + " export.skipinternals=true and export.at.least.once=true";
  }

  /** A value as a message shows it: quoted, short and on one line. */
  public static String show(String value) {
    String cut =
        value.length() > SHOWN_CHARACTERS ? value.substring(0, SHOWN_CHARACTERS) + "..." : value;
    return "'" + cut.replaceAll("\\p{Cc}", "?") + "'";
  }

  /** A message without the values that {@link #show} has put into it. */
  public static String withoutValues(String message) {
    return message.replaceFirst("(?s)(?<= )'.*'(?![a-z])", "(value hidden)");
  }

  /** Whether the record is a sound row written with skipinternals, as all after it will be. */
  public boolean lacksIdentity() {
    return lacksIdentity;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
