/**
 * The export target that VoltDB loads. It turns VoltDB's rows into blocks and holds each block
 * until a daemon has committed it. The only package that sees VoltDB.
 */
package io.voltlake.connector.target;
