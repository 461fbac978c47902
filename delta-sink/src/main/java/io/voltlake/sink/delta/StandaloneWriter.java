package io.voltlake.sink.delta;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.delta.standalone.DeltaLog;
import io.delta.standalone.Operation;
import io.delta.standalone.OptimisticTransaction;
import io.delta.standalone.actions.Action;
import io.delta.standalone.actions.AddFile;
import io.delta.standalone.actions.Metadata;
import io.delta.standalone.actions.SetTransaction;
import io.delta.standalone.types.DataType;
import io.delta.standalone.types.StructType;
import io.voltlake.sink.commit.Change;
import io.voltlake.sink.commit.DataFile;
import io.voltlake.sink.commit.NewFile;
import io.voltlake.sink.commit.TableDefinition;
import io.voltlake.sink.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Commits a change to a table's definition through delta-standalone, which checks it. */
final class StandaloneWriter {
  private final ObjectStore store;
  private final LogState state;

  StandaloneWriter(ObjectStore store, LogState state) {
    this.store = store;
    this.state = state;
  }

  /** The entry written, or empty if another has its version. */
  Optional<byte[]> commit(Change change, long nowMillis) throws IOException {
    if (!change.marked().isEmpty()) {
      throw new IllegalArgumentException("rows are marked in a table without deletion vectors");
    }
    boolean keepsFiles = state.table().orElseThrow().files().size() > change.removed().size();
    PinnedLog log = new PinnedLog(store, state, keepsFiles);
    try {
      OptimisticTransaction transaction =
          DeltaLog.forTable(log, CheckpointFileSystem.TABLE).startTransaction();
      transaction.updateMetadata(metadata(transaction, change.definition()));
      transaction.commit(
          actions(change, nowMillis),
          operation(change.purpose()),
          EntryWriter.ENGINE + EntryWriter.VERSION);
    } catch (PutIfAbsentLogStore.VersionTaken lost) {
      return Optional.empty();
    } catch (IOException | RuntimeException failure) {
      // The library reads the log again after writing, and can throw although it succeeded.
      if (log.written().isEmpty()) {
        throw storeFailure(failure);
      }
    }
    return log.written();
  }

  private IOException storeFailure(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException known) {
        return known;
      }
    }
    return new IOException(store.uri("") + ": Delta refused the commit: " + failure, failure);
  }

  private Metadata metadata(OptimisticTransaction transaction, TableDefinition definition)
      throws IOException {
    return transaction
        .metadata()
        .copyBuilder()
        .schema((StructType) DataType.fromJson(DeltaTypes.schemaJson(definition, state.metadata())))
        .partitionColumns(definition.partitionColumns())
        .configuration(definition.properties())
        .build();
  }

  private static List<Action> actions(Change change, long nowMillis) {
    List<Action> actions = new ArrayList<>();
    new TreeMap<>(change.slots())
        .forEach((name, value) -> actions.add(new SetTransaction(name, value, Optional.empty())));
    for (DataFile file : change.removed()) {
      Map<String, @Nullable String> partition = partitionValues(change, file.partitionValue());
      actions.add(
          AddFile.builder(file.path(), partition, file.size(), file.createdMillis(), false)
              .build()
              .remove(nowMillis, change.changesData()));
    }
    for (NewFile file : change.added()) {
      Map<String, @Nullable String> partition = partitionValues(change, file.partitionValue());
      actions.add(
          AddFile.builder(
                  file.path(), partition, file.size(), file.createdMillis(), change.changesData())
              .stats(quoted(file.statistics()))
              .build());
    }
    return actions;
  }

  private static Map<String, @Nullable String> partitionValues(
      Change change, @Nullable String value) {
    Map<String, @Nullable String> values = new HashMap<>();
    change.definition().partitionColumns().forEach(column -> values.put(column, value));
    return values;
  }

  private static Operation operation(Change.Purpose purpose) {
    return new Operation(
        EntryWriter.operationName(purpose),
        Map.of("purpose", quoted(purpose.name().toLowerCase(Locale.ROOT))));
  }

  /** The library writes statistics and parameters into the entry as they are. */
  private static String quoted(String text) {
    return JsonNodeFactory.instance.textNode(text).toString();
  }
}
