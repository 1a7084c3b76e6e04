/** Answers the prompts of NIST's Automated Cryptographic Validation Protocol. */
package org.qsvpn.kat.acvp;
