/**
 * The command {@code voltlake demo}: the whole pipeline on a real local VoltDB, with one crash of
 * the daemon, checked at the end. It lives with the checker because it is a check of the daemon.
 */
package io.voltlake.check.demo;
