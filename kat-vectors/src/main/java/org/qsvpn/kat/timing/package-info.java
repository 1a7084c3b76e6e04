/** Fixed-versus-random timing tests of the code that handles secrets. */
package org.qsvpn.kat.timing;
