package io.voltlake.sink.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.voltlake.sink.config.Settings;
import io.voltlake.sink.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DdlTest {
  @TempDir Path folder;

  @Test
  void readsStreamsPastCommentsProceduresAndBatches() {
    Ddl ddl =
        Ddl.parse(
            """
            -- it's a comment; CREATE STREAM ghost (a INT);
            LOAD CLASSES procs.jar;
            echo Don't stop here
            file -inlinebatch END_OF_BATCH
            /* CREATE STREAM ghost (a INT); */
            CREATE STREAM Orders PARTITION ON COLUMN id EXPORT TO TARGET lake (
              id BIGINT NOT NULL, // who's there
              note VARCHAR(64 BYTES) DEFAULT 'a;b,(c) -- it''s',
              price DECIMAL(38, 12) DEFAULT -1.5, "Spot" GEOGRAPHY_POINT,
              file VARBINARY(8)
            );
            END_OF_BATCH
            CREATE PROCEDURE place PARTITION ON TABLE orders COLUMN id AS BEGIN
              INSERT INTO orders (id) VALUES (?);
              SELECT CASE WHEN 1 = 1 THEN 'drop stream orders;' END FROM other;
            END;
            CREATE PROCEDURE old AS ### x = 'a; DROP STREAM orders; ### LANGUAGE GROOVY;
            CREATE VIEW v (id, n) AS SELECT id, COUNT(*) FROM orders GROUP BY id;
            create stream ticks export to topic t with key (a) value (a, b) (a int, b float)
            """);

    assertThat(ddl.relations()).extracting(Relation::name).containsExactly("orders", "ticks");
    assertThat(columns(ddl, "ORDERS"))
        .isEqualTo("[id BIGINT, note VARCHAR, price DECIMAL, spot VARCHAR, file VARBINARY]");
    assertThat(columns(ddl, "ticks")).isEqualTo("[a INTEGER, b FLOAT]");
    Relation orders = ddl.find("orders").orElseThrow();
    assertThat(orders.partitionColumn()).isEqualTo("id");
    assertThat(orders.implicitStream()).isFalse();
  }

  @Test
  void knowsKeysAndTriggersOfImplicitStreams() {
    Ddl ddl =
        Ddl.parse(
            """
            CREATE TABLE accounts EXPORT TO TARGET lake ON INSERT, UPDATE, DELETE (
              bank INT NOT NULL, id BIGINT NOT NULL, UNIQUE (id), LIMIT PARTITION ROWS 5,
              CONSTRAINT pk PRIMARY KEY (bank, id));
            PARTITION TABLE accounts ON COLUMN bank;
            CREATE TABLE sessions MIGRATE TO TARGET lake (id INT PRIMARY KEY, seen TIMESTAMP)
              USING TTL 5 MINUTES ON COLUMN seen;
            CREATE TABLE plain (id INT);
            """);

    Relation accounts = ddl.find("accounts").orElseThrow();
    assertThat(accounts.implicitStream()).isTrue();
    assertThat(accounts.primaryKey()).containsExactly("bank", "id");
    assertThat(accounts.partitionColumn()).isEqualTo("bank");
    assertThat(accounts.triggers())
        .containsExactlyInAnyOrder("insert", "update_old", "update_new", "delete");
    Relation sessions = ddl.find("sessions").orElseThrow();
    assertThat(sessions.primaryKey()).containsExactly("id");
    assertThat(sessions.partitionColumn()).isNull();
    assertThat(sessions.triggers()).containsExactly("migrate");
    assertThat(ddl.find("plain").orElseThrow().implicitStream()).isFalse();
  }

  @Test
  void followsAlterAndDrop() {
    Ddl ddl =
        Ddl.parse(
            """
            DROP STREAM s IF EXISTS;
            CREATE STREAM s (a INT, b INT, c INT);
            ALTER STREAM s ADD COLUMN d VARCHAR(4) DEFAULT 'before' BEFORE b;
            ALTER STREAM s DROP COLUMN c CASCADE;
            ALTER STREAM s ALTER COLUMN a BIGINT NOT NULL;
            ALTER STREAM s ALTER b SET DEFAULT 1;
            CREATE TABLE t (a INT, b INT, CONSTRAINT pk PRIMARY KEY (a));
            ALTER TABLE t DROP CONSTRAINT pk;
            ALTER TABLE t ADD PRIMARY KEY (b);
            ALTER TABLE t ALTER EXPORT TO TARGET lake ON UPDATE_NEW;
            ALTER TABLE t DROP TTL;
            CREATE STREAM gone (a INT);
            DROP STREAM gone;
            """);

    assertThat(columns(ddl, "s")).isEqualTo("[a BIGINT, d VARCHAR, b INTEGER]");
    assertThat(ddl.find("t").orElseThrow().primaryKey()).containsExactly("b");
    assertThat(ddl.find("t").orElseThrow().triggers()).containsExactly("update_new");
    assertThat(ddl.find("gone")).isEmpty();
  }

  @Test
  void followsFileDirectivesIntoFilesSavedOnWindows() throws IOException {
    Files.writeString(folder.resolve("my streams.sql"), "CREATE STREAM s\r\n(a INT);\r\n", UTF_16);
    Path main =
        Files.writeString(
            folder.resolve("main.sql"),
            "\uFEFFFILE -batch 'my streams.sql';\r\nALTER STREAM s ADD b FLOAT;");

    assertThat(columns(Ddl.read(main), "s")).isEqualTo("[a INTEGER, b FLOAT]");
  }

  @Test
  void refusesFilesThatIncludeEachOther() throws IOException {
    Path main = Files.writeString(folder.resolve("main.sql"), "file main.sql");

    assertThatThrownBy(() -> Ddl.read(main)).hasMessageContaining("circle");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "CREATE STREAM s (a BLOB);|unknown type blob",
        "CREATE STREAM s (a INT;|never closed",
        "CREATE STREAM s (a INT, A INT);|already has a column a",
        "CREATE STREAM s (a INT) CREATE STREAM t (a INT);|semicolon is missing",
        "ALTER STREAM s ADD a INT;|has not been created",
        "CREATE STREAM s (a INT); ALTER STREAM s DROP b;|has no column b",
        "CREATE TABLE t (a INT) CREATE STREAM s (a INT);|semicolon is missing",
        "CREATE TABLE t EXPORT TO TARGET x (a BLOB);|unknown type blob",
        "CREATE TABLE t (a BLOB); ALTER TABLE t ALTER EXPORT TO TARGET x;|unknown type blob",
        "SELECT 'open;|never closed"
      })
  void namesTheLineAndCauseOfAFault(String script, String cause) {
    assertThatThrownBy(() -> Ddl.parse("-- first\n\n" + script))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("line 3", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CREATE TABLE t (a INT, b VARCHAR(8),)|[a INTEGER, b VARCHAR]|[]",
        "CREATE TABLE t (a INT, PRIMARY KEY (a),)|[a INTEGER]|[a]",
        "CREATE TABLE t (a DATE, b BOOLEAN DEFAULT TRUE)|[a DATE, b BOOLEAN]|[]",
        "CREATE TABLE t (a BIGINT IDENTITY)|[a BIGINT]|[a]",
        "CREATE TABLE t (a IDENTITY)|[a INTEGER]|[a]",
        "CREATE TABLE t (a INT GENERATED BY DEFAULT AS IDENTITY)|[a INTEGER]|[]",
        "CREATE TABLE t (key INT, export INT, before INT)|[key INTEGER, export INTEGER, before INTEGER]|[]",
        "CREATE TABLE u (a INT PRIMARY KEY); CREATE TABLE t (b REAL, LIKE u)|[b FLOAT, a INTEGER]|[]",
        "CREATE TABLE t (a INT); ALTER TABLE t ALTER COLUMN a SET DATA TYPE BIGINT|[a BIGINT]|[]",
        "CREATE TABLE t (a INT CONSTRAINT k PRIMARY KEY); ALTER TABLE t DROP CONSTRAINT k|[a INTEGER]|[]",
        "CREATE TABLE t EXPORT TO TOPIC x ON update_new WITH KEY(a) VALUE (a) (a INT PRIMARY KEY)|[a INTEGER]|[a]",
        "CREATE TABLE t MIGRATE TO TOPIC x WITH VALUE (a) (a TIMESTAMP) USING TTL 1 ON COLUMN a|[a TIMESTAMP]|[]",
        "CREATE TABLE t (a INT); ALTER TABLE t ALTER EXPORT TO TOPIC x ON DELETE|[a INTEGER]|[]",
        "CREATE TABLE t (a TIMESTAMP); ALTER TABLE t ADD USING TTL 1 ON COLUMN a|[a TIMESTAMP]|[]",
        "CREATE STREAM t EXPORT TO TOPIC x WITH KEY (value) PARTITION ON COLUMN value (value INT)|[value INTEGER]|[]",
        "CREATE STREAM t EXPORT TO TARGET x (a BLOB); DROP STREAM t; CREATE STREAM t (a INT)|[a INTEGER]|[]"
      })
  void readsWhatVoltDbsGrammarAllows(String script, String columns, String key) {
    Ddl ddl = Ddl.parse(script);

    assertThat(columns(ddl, "t")).isEqualTo(columns);
    assertThat(ddl.find("t").orElseThrow().primaryKey()).hasToString(key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (a VECTOR(3))",
        "CREATE STREAM t (a VECTOR(3))",
        "CREATE TABLE t (volt_partition_id INT)",
        "CREATE TABLE t (a INT",
        "CREATE TABLE t AS SELECT 1",
        "CREATE TABLE t (a INT); ALTER TABLE t SHUFFLE",
        "PARTITION TABLE t ON COLUMN a",
        "ALTER TABLE t ADD COLUMN a INT",
        "CREATE VIEW t MIGRATE TO TARGET x (a, b) AS SELECT a, SUM(a * 2) FROM s GROUP BY a",
        "CREATE VIEW t MIGRATE TO TARGET x (a) AS SELECT own_function(a) FROM s",
        "CREATE VIEW t MIGRATE TO TARGET x (a) AS SELECT CASE WHEN a > 1 THEN 1.5 END FROM s"
      })
  void refusesOnlyTheTableOrViewThatItCannotRead(String unreadable) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("ddl.sql"),
            "CREATE STREAM s EXPORT TO TARGET lake (a INT);\n" + unreadable + ";");
    SchemaHistory history = SchemaHistory.load(new Settings(Map.of("schema.ddl", file.toString())));

    assertThat(history.latest("s").orElseThrow().columns()).hasToString("[a INTEGER]");
    assertThatThrownBy(() -> history.versionsOf("T"))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("columns of T", "ddl.sql, line 2", "CREATE STREAM T");
  }

  @Test
  void worksOutTheColumnsOfViewsThatMigrate() {
    Ddl ddl =
        Ddl.parse(
            """
            CREATE STREAM s PARTITION ON COLUMN id (
              id INT NOT NULL, n TINYINT, price DECIMAL, seen TIMESTAMP);
            CREATE VIEW named MIGRATE TO TARGET lake (who, slot, hits, total, paid, least) AS
              SELECT s.id, TIME_WINDOW(SECOND, 10, seen), COUNT(*), SUM(n), SUM(price) x, MIN(n)
              FROM s GROUP BY id, TIME_WINDOW(SECOND, 10, seen) USING TTL 1 MINUTES ON COLUMN slot;
            CREATE VIEW aliased MIGRATE TO TOPIC t WITH KEY (id) AS
              SELECT id, TRUNCATE(MINUTE, seen) AS slot, MAX(CAST(n + 1 AS FLOAT)) FROM s;
            CREATE VIEW gone MIGRATE TO TARGET lake AS SELECT id FROM s;
            DROP VIEW gone IF EXISTS;
            """);

    assertThat(columns(ddl, "named"))
        .isEqualTo(
            "[who INTEGER, slot TIMESTAMP, hits BIGINT, total BIGINT, paid DECIMAL, least TINYINT]");
    assertThat(columns(ddl, "aliased")).isEqualTo("[id INTEGER, slot TIMESTAMP, c3 FLOAT]");
    assertThat(ddl.find("named").orElseThrow().triggers()).containsExactly("migrate");
    assertThat(ddl.find("gone")).isEmpty();
  }

  @Test
  void followsDirectivesAsNewerSqlcmdSpellsThem() throws IOException {
    Files.writeString(folder.resolve("a b.sql"), "CREATE STREAM a (x INT);");
    Path main =
        Files.writeString(
            folder.resolve("main.sql"),
            """
            FILE --batch "a b.sql" -- it's here; really
            describe a
            file --inlinebatch END
            CREATE STREAM b (x INT);
            CREATE PROCEDURE p AS SELECT CASE WHEN x > 0 THEN 1 END
              FROM v
            END
            CREATE STREAM c (x INT);
            """);

    assertThat(Ddl.read(main).relations())
        .extracting(Relation::name)
        .containsExactly("a", "b", "c");
  }

  private static String columns(Ddl ddl, String name) {
    return ddl.find(name).orElseThrow().columns().toString();
  }
}
