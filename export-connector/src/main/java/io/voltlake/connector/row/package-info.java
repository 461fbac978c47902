/**
 * Rows held column by column, as they travel from a source to Parquet with no object per value.
 * Touches nothing but the JDK.
 */
package io.voltlake.connector.row;
