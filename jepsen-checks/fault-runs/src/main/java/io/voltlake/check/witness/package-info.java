/**
 * Independent evidence of what VoltDB delivered to its export target, and of what was acknowledged.
 * The writing half runs inside the VoltDB server, so it uses only the JDK and VoltDB's export API.
 */
package io.voltlake.check.witness;
