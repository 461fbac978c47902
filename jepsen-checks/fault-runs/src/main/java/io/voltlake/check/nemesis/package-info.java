/**
 * Faults, and the seeded schedule that injects and heals them. Acts on real processes and networks,
 * and never looks at data.
 */
package io.voltlake.check.nemesis;
