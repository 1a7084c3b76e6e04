/**
 * The algorithms of SLH-DSA (FIPS 205). Where the standard recurses, these go level by level, so that independent hashes
 * are at hand together and fill the lanes of a vector. A node is n bytes at an offset of an array.
 */
package org.qsvpn.pqc.internal.slhdsa;
