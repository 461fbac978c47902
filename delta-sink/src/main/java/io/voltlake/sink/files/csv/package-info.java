/**
 * Reads one CSV or TSV file into rows, as the exporter wrote it or as an editor or a spreadsheet
 * saved it again. It is given the bytes, and knows nothing of folders or tables.
 */
package io.voltlake.sink.files.csv;
