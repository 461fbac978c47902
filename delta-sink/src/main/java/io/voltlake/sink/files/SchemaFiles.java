package io.voltlake.sink.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.voltlake.sink.files.csv.BadFile;
import io.voltlake.sink.files.csv.Content;
import io.voltlake.sink.storage.ObjectStore;
import io.voltlake.sink.text.BadRecord;
import io.voltlake.sink.text.SchemaFile;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds and reads the -schema.json that describes a file. Safe for many threads. */
final class SchemaFiles {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_CACHED = 1000;

  private record Place(Folder folder, ObjectStore.Entry file) {}

  private final ExportNames names;
  private final Map<String, Place> byGeneration = new ConcurrentHashMap<>();
  private final Map<Place, SchemaFile> parsed = new ConcurrentHashMap<>();

  SchemaFiles(ExportNames names) {
    this.names = names;
  }

  /** Outside period folders the exporter writes a schema once, so it serves other folders too. */
  void add(Listing listing, ExportName name, ObjectStore.Entry file) {
    listing.addSchema(name, file);
    if (!name.batched()) {
      byGeneration.put(name.schemaKey(), new Place(listing.folder(), file));
      listing.listAgain();
    }
  }

  Optional<SchemaFile> of(SourceFile file) throws IOException, BadFile {
    Listing listing = file.listing();
    ExportName name =
        names.ofFile(FileKind.of(file.name()).stemOf(file.name()), listing.periodMillis());
    if (name == null) {
      return Optional.empty();
    }
    Place place =
        listing
            .schemaFor(name, names)
            .map(entry -> new Place(listing.folder(), entry))
            .orElse(byGeneration.get(name.schemaKey()));
    if (place == null) {
      return Optional.empty();
    }
    SchemaFile schema = parsed.get(place);
    if (schema == null) {
      schema = read(place.folder(), place.file());
      if (parsed.size() >= MAX_CACHED) {
        parsed.clear();
      }
      parsed.put(place, schema);
    }
    return Optional.of(schema);
  }

  private static SchemaFile read(Folder folder, ObjectStore.Entry file)
      throws IOException, BadFile {
    try (Content content =
        Content.open(folder.open(file.name(), file.size(), new byte[0]), UTF_8)) {
      return SchemaFile.parse(content.text().readNBytes(MAX_BYTES));
    } catch (BadRecord e) {
      throw new BadFile(
          "its schema %s cannot be used: %s. Restore it, or move it away and set schema.ddl"
              .formatted(folder.uri(file.name()), e.reason()));
    }
  }
}
