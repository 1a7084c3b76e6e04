/** Times each algorithm's operations, in one JVM for each kernel twin. */
package org.qsvpn.bench.algorithms;
