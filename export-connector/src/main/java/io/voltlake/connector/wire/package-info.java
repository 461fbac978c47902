/**
 * The protocol between connector and daemon: frames, handshake, credentials and a blocking client.
 * Touches only the JDK and {@code row}. docs/wire-protocol.md describes the bytes.
 */
package io.voltlake.connector.wire;
