/** SHA-3 and SHAKE (FIPS 202): one sponge at a time, or several states permuted at once. */
package org.qsvpn.pqc.internal.keccak;
