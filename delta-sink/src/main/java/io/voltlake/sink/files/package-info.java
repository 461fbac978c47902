/**
 * The file route: finds the output of VoltDB's file exporter, reads it and hands it to the sink. It
 * only reads the source, and writes only its record of finished files beside each table.
 */
package io.voltlake.sink.files;
