/**
 * Real Spark in local mode, for comparison with Voltlake and for tests beside it. It is outside the
 * normal build and shares no code with the product.
 */
package io.voltlake.spark;
