package org.qsvpn.cli.authority;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qsvpn.authority.Authority;
import org.qsvpn.authority.Records;
import org.qsvpn.x509.keys.PrivateKeyInfo;
import picocli.CommandLine.Option;

/** Where the CA's key and its password are. */
final class KeyOptions {
    @Option(names = "--ca-key", paramLabel = "FILE", description = "The CA's key, if it is kept outside the folder.")
    private @Nullable Path file;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "The file whose first line is the password of the CA's key.")
    private @Nullable Path passwordFile;

    interface Action {
        void perform(Authority authority) throws IOException;
    }

    Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    boolean hasPassword() {
        return passwordFile != null;
    }

    PasswordSource password() {
        return passwordFile == null
                ? PasswordSource.terminal("give it with --password-file FILE")
                : PasswordSource.file(passwordFile);
    }

    /** The password is asked for before the folder is locked, so a forgotten prompt holds nobody up. */
    void unlocked(Records records, Action action) throws IOException {
        try (PrivateKeyInfo key = records.unlock(file(), password())) {
            action.perform(new Authority(records, key));
        }
    }
}
