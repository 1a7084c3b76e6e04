/** Deliberately leaky code, which the bytecode check must catch. It is never run. */
package org.qsvpn.kat.flow.control;
