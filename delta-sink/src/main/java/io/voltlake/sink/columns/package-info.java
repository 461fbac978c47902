/**
 * The columns that are hashed or left out: their settings, the hash, and the checks that keep a
 * mistyped name from leaking a value. It reads no table.
 */
package io.voltlake.sink.columns;
