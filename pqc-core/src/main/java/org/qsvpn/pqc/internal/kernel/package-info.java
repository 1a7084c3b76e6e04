/** The one place that decides between a kernel's scalar twin and its Vector API twin. */
package org.qsvpn.pqc.internal.kernel;
