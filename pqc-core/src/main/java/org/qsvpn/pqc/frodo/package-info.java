/** FrodoKEM, which rests on plain, unstructured lattices. Start at {@link org.qsvpn.pqc.frodo.FrodoKem}. */
package org.qsvpn.pqc.frodo;
