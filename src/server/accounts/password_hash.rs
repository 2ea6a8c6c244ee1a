//! Hashes passwords with Argon2id, into the PHC string format.
//!
//! The library's own `hash_password` allocates 19 MiB for each call, and the allocator of glibc
//! keeps many of those blocks after they are freed. So this file has it use one block of ours.

use argon2::password_hash::phc::{Output, ParamsString, Salt};
use argon2::password_hash::{Error, Result};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, Version};

/// Returns whether a hash was made with less memory than the usual 19 MiB.
pub fn is_cheap(stored: &str) -> bool {
    let cost = PasswordHash::new(stored).ok().and_then(|hash| Params::try_from(&hash).ok());
    cost.is_some_and(|cost| cost.m_cost() < Params::DEFAULT_M_COST)
}

#[derive(Default)]
pub struct Hasher {
    memory: Vec<Block>,
}

impl Hasher {
    pub fn hash(&mut self, password: &str, salt: &[u8], cost: &Params) -> Result<String> {
        let mut hash = PasswordHash {
            algorithm: Algorithm::Argon2id.ident(),
            version: Some(Version::V0x13.into()),
            params: ParamsString::try_from(cost)?,
            salt: Some(Salt::new(salt)?),
            hash: None,
        };
        hash.hash = Some(self.output(password, &hash)?);
        Ok(hash.to_string())
    }

    pub fn verify(&mut self, password: &str, stored: &str) -> Result<bool> {
        let stored = PasswordHash::new(stored)?;
        // The comparison of two `Output` values takes constant time.
        Ok(Some(self.output(password, &stored)?) == stored.hash)
    }

    /// Hashes `password` with the algorithm, the parameters and the salt of `settings`.
    fn output(&mut self, password: &str, settings: &PasswordHash) -> Result<Output> {
        let algorithm = Algorithm::try_from(settings.algorithm.as_str())?;
        let version = Version::try_from(settings.version.ok_or(Error::Version)?)?;
        let params = Params::try_from(settings)?;
        let salt = settings.salt.ok_or(Error::SaltInvalid)?;
        let mut output = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
        self.memory.resize(params.block_count(), Block::default());
        Argon2::new(algorithm, version, params).hash_password_into_with_memory(
            password.as_bytes(),
            &salt,
            &mut output,
            &mut self.memory,
        )?;
        Ok(Output::new(&output)?)
    }
}

#[cfg(test)]
mod tests {
    use argon2::PasswordHasher;

    use super::*;

    #[test]
    fn a_hash_is_the_one_that_the_library_makes_also_in_used_memory() {
        let (mut hasher, salt) = (Hasher::default(), [7; 16]);
        let expected = Argon2::default().hash_password_with_salt(b"right", &salt).unwrap();
        let expected = expected.to_string();
        assert!(!hasher.verify("wrong", &expected).unwrap());
        assert!(hasher.verify("right", &expected).unwrap());
        assert_eq!(hasher.hash("right", &salt, &Params::DEFAULT).unwrap(), expected);
    }
}
