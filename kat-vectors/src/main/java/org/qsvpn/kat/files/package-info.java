/** The vector files: where each comes from, reading them, and downloading them. */
package org.qsvpn.kat.files;
