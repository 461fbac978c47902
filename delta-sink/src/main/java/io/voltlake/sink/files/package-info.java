/**
 * The file route: finds the output of VoltDB's file exporter, reads it and hands it to the sink. It
 * only reads the source, and writes only its record of finished files beside each table.
 *
 * <p>Start at {@code Importer}. Each scan has three steps:
 *
 * <ol>
 *   <li>Find: {@code Walk} visits each {@code Folder} under the {@code Roots}, and {@code
 *       FolderScan} picks out the new files by their names ({@code ExportNames}, {@code FileKind}).
 *   <li>Read: {@code PendingFiles} puts them in export order, {@code Prefetcher} fetches ahead, and
 *       {@code FileLoader} parses each with the package {@code csv}.
 *   <li>Commit: {@code Loads} keeps a {@code StreamLoad} for each stream, which commits the rows
 *       together with the record in the package {@code finished}.
 * </ol>
 */
package io.voltlake.sink.files;
