/**
 * The command {@code voltlake-check run}: loads a pipeline, breaks it, heals it and judges it. All
 * evidence goes to one folder first, and the verdict is drawn from that folder alone.
 */
package io.voltlake.check.run;
