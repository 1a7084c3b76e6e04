package org.qsvpn.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keys, certificates or a password that a directive names: a file, or an inline block. */
public final class Material {
    /** Leaves room for a CRL of several hundred thousand entries. */
    public static final int MAX_BYTES = 16 << 20;

    private final String directive;
    private final Location location;
    private final @Nullable Path file;
    private final byte[] inline;

    private Material(String directive, Location location, @Nullable Path file, byte[] inline) {
        this.directive = directive;
        this.location = location;
        this.file = file;
        this.inline = inline;
    }

    public static Material ofFile(String directive, Location location, Path file) {
        return new Material(directive, location, file, new byte[0]);
    }

    public static Material ofInline(String directive, Location location, byte[] content) {
        return new Material(directive, location, null, content.clone());
    }

    /** Empty for an inline block. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    /** The same file, reached by another way, as after a privilege drop. */
    public Material at(Path path) {
        return ofFile(directive, location, path);
    }

    public Location location() {
        return location;
    }

    /** Returns a fresh copy, which the caller may wipe. A file is read anew each time. */
    public byte[] read() throws ConfigException {
        if (file == null) {
            return inline.clone();
        }
        if (Files.isDirectory(file)) {
            throw error("this is a folder; name a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw error("larger than " + (MAX_BYTES >> 20) + " MiB; check that this is the right file");
            }
            return content;
        } catch (NoSuchFileException e) {
            throw error(
                    "no such file; correct the path (a relative one starts at the working folder, which 'cd' sets)");
        } catch (AccessDeniedException e) {
            throw error("permission denied; run as a user who may read it");
        } catch (IOException e) {
            throw error("cannot be read: " + e.getMessage());
        }
    }

    /** An error that names the directive, its line and its file. */
    public ConfigException error(String problem) {
        return new ConfigException(location, this + ": " + problem);
    }

    /** Equal when they would read the same, wherever they were named. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Material that
                && Objects.equals(file, that.file)
                && MessageDigest.isEqual(inline, that.inline);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(file);
    }

    /** Never shows the content. */
    @Override
    public String toString() {
        return file == null ? "<" + directive + ">" : directive + " " + file;
    }
}
