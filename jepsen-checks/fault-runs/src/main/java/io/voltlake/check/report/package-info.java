/**
 * What a fault run found, as values, and their rendering as text, JSON and one self-contained HTML
 * page. Decides nothing that the values do not already say.
 */
package io.voltlake.check.report;
