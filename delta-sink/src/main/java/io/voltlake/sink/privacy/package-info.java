/**
 * The commands for personal data: erasing one person's rows, and hashing rows that were stored in
 * clear. They commit as guests, and no message of theirs holds a value.
 */
package io.voltlake.sink.privacy;
