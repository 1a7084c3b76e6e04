/** What the library offers at run time: its algorithms by name, and the kernels in use. */
package org.qsvpn.pqc.catalog;
