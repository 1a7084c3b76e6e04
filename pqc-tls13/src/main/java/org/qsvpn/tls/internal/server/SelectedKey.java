package org.qsvpn.tls.internal.server;

import org.qsvpn.tls.internal.schedule.EarlySecrets;

/**
 * A ticket or an external key whose binder has shown that the client knows it.
 *
 * @param index its place among those offered
 */
record SelectedKey(int index, EarlySecrets secrets) {}
