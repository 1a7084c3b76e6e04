package org.qsvpn.pqc.internal.falcon;

import org.qsvpn.pqc.internal.SecretFlow;
import org.qsvpn.pqc.internal.Sensitive;
import org.qsvpn.pqc.internal.keccak.Keccak;

/** Algorithm 5, NTRUGen: draws f and g until they extend to a short basis. */
@SecretFlow
public final class KeyGenerator {
    /** The size of the seed. */
    public static final int SEED_SIZE = 48;

    private static final int MICROS_PER_COEFFICIENT = 6;

    private KeyGenerator() {}

    /** Fills {@code basis} with the key of a seed, and returns its public key. */
    public static PublicPolynomial generate(@Sensitive byte[] seed, SecretBasis basis) {
        FalconParameters parameters = basis.parameters;
        FalconKernel kernel = FalconKernels.SWITCH.select(MICROS_PER_COEFFICIENT * parameters.n);
        Keccak shake = Keccak.shake256().absorb(seed);
        BasisChecks checks = new BasisChecks(kernel, basis);
        NtruSolver solver = new NtruSolver(kernel, parameters, checks);
        try {
            while (true) {
                KeyGaussian.sample(shake, basis.f);
                KeyGaussian.sample(shake, basis.g);
                if (PrivateKeyFormat.fits(basis.f, parameters.smallBits)
                        && PrivateKeyFormat.fits(basis.g, parameters.smallBits)
                        && checks.isShort()
                        && checks.isInvertible()
                        && solver.solve(basis)
                        && checks.solvesNtruEquation()) {
                    return checks.publicKey();
                }
            }
        } finally {
            shake.wipe();
            checks.wipe();
            solver.wipe();
        }
    }
}
