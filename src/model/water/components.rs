//! Lists the sine waves whose sum is a sea.

use std::f32::consts::FRAC_PI_2;

use super::sea::Water;
use super::spectrum::Spectrum;
use super::waves::Wave;

/// One of the waves of a sea.
pub struct Component {
    pub wave: Wave,
    /// The depth of the water that it travels in.
    pub depth: f32,
    /// Whether it is one of a spectrum's many, whose crests never all meet.
    pub is_spectral: bool,
    /// Whether it is in a spectrum's tail, and has too little energy to be worth cutting a hull for.
    pub is_tail: bool,
}

/// The factors on the amplitudes from each of a sea's sources.
struct Weights {
    regular: f32,
    wind: f32,
    spectrum: f32,
}

impl Water {
    /// The waves that have any amplitude. `gravity` gives a spectrum's periods their wavelengths.
    ///
    /// A changing sea is a blend of two fixed ones. If a wavelength itself changed, the crests would
    /// race past a distant body, ever faster with its distance from the origin.
    pub(crate) fn components(&self, gravity: f32) -> Vec<Component> {
        let Some((earlier, progress)) = self.get_fading_from() else {
            return self
                .weighted(gravity, Weights { regular: 1.0, wind: 1.0, spectrum: 1.0 })
                .collect();
        };
        // The amplitudes of waves that stay in step add up. Independent waves add their energies.
        let wind_is_same = self.wind == earlier.wind && self.depth == earlier.depth;
        let spectra = self.spectrum.zip(earlier.spectrum);
        let seeds_differ = spectra.is_some_and(|(new, old)| new.seed != old.seed);
        let winds_differ = self.wind.is_some() && earlier.wind.is_some() && !wind_is_same;
        // sin² + cos² = 1 keeps their energy. √share would too, but starts with a jump in speed.
        let weights = |share: f32| {
            let weight =
                |independent: bool| if independent { (FRAC_PI_2 * share).sin() } else { share };
            Weights { regular: share, wind: weight(winds_differ), spectrum: weight(seeds_differ) }
        };
        let (mut new_weights, mut old_weights) = (weights(progress), weights(1.0 - progress));
        let mut merged = self.clone();
        // Where only its height changes, one spectrum does for both.
        if let Some((new, old)) =
            spectra.filter(|(new, old)| new.has_shape_of(old) && self.depth == earlier.depth)
        {
            let significant_height =
                old.significant_height * (1.0 - progress) + new.significant_height * progress;
            merged.spectrum = Some(Spectrum { significant_height, ..new });
            (new_weights.spectrum, old_weights.spectrum) = (1.0, 0.0);
        }
        merged
            .weighted(gravity, new_weights)
            .chain(earlier.weighted(gravity, old_weights))
            .collect()
    }

    /// The regular waves, the wind's and the spectrum's, each kind scaled by its weight.
    fn weighted(
        &self,
        gravity: f32,
        Weights { regular, wind, spectrum: spectral }: Weights,
    ) -> impl Iterator<Item = Component> {
        let depth = self.depth;
        let component =
            move |wave: Wave, weight: f32, is_spectral: bool, is_tail: bool| Component {
                wave: Wave { amplitude: wave.amplitude * weight, ..wave },
                depth,
                is_spectral,
                is_tail,
            };
        let winds =
            self.wind.into_iter().filter(|wind| wind.speed > 0.1).flat_map(|wind| wind.waves());
        let spectrum = self.spectrum.into_iter().filter(move |_| spectral > 0.0);
        let spectrum = spectrum.flat_map(move |spectrum| spectrum.waves(gravity, depth));
        (self.waves.iter().map(move |&wave| component(wave, regular, false, false)))
            .chain(winds.map(move |wave| component(wave, wind, false, false)))
            .chain(spectrum.map(move |(wave, is_tail)| component(wave, spectral, true, is_tail)))
            .filter(|component| component.wave.amplitude > 0.0)
    }
}
