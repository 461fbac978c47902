/** The class name that VoltDB deployments use. The work is done in {@code target}. */
package io.voltlake.connector;
