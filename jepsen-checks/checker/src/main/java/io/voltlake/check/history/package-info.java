/**
 * Histories of what clients asked and were told: writes them as they happen, and reads Jepsen's EDN
 * or JSON Lines into a form small enough for tens of millions of operations.
 */
package io.voltlake.check.history;
