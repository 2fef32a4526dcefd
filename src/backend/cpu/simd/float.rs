//! A float and a boolean for each lane. Only this file depends on the instruction set.

use std::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Sub, SubAssign,
};

use glam::Vec4;

#[cfg(target_feature = "avx2")]
type Register = wide::f32x8;
#[cfg(not(target_feature = "avx2"))]
type Register = wide::f32x4;

/// The number of items that a kernel works on at once.
pub const LANES: usize = size_of::<Register>() / size_of::<f32>();

/// `f` of each lane's index. The standard library's `from_fn` and `map` are loops, which the
/// compiler does not always inline and unroll, and then a kernel is several times slower.
#[inline(always)]
pub fn each_lane<T>(f: impl Fn(usize) -> T) -> [T; LANES] {
    #[cfg(target_feature = "avx2")]
    return [f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)];
    #[cfg(not(target_feature = "avx2"))]
    return [f(0), f(1), f(2), f(3)];
}

#[derive(Clone, Copy)]
pub struct FloatW(Register);

/// All bits are set in a lane that is true.
#[derive(Clone, Copy)]
pub struct MaskW(Register);

/// A wide value, whose lanes a mask can choose between.
pub trait Select {
    fn select(mask: MaskW, if_true: Self, if_false: Self) -> Self;
}

impl FloatW {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self(Register::splat(value))
    }

    #[inline(always)]
    pub fn from_lanes(lanes: [f32; LANES]) -> Self {
        Self(Register::from_array(lanes))
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [f32; LANES] {
        self.0.to_array()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        self.0.as_array()[lane]
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// As in WGSL, the result of this and of `max` is not defined for NaN.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        Self(self.0.fast_min(other.into().0))
    }

    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        Self(self.0.fast_max(other.into().0))
    }

    #[inline(always)]
    pub fn clamp(self, min: impl Into<Self>, max: impl Into<Self>) -> Self {
        self.max(min).min(max)
    }

    #[inline(always)]
    pub fn lt(self, other: impl Into<Self>) -> MaskW {
        MaskW(self.0.simd_lt(other.into().0))
    }

    #[inline(always)]
    pub fn gt(self, other: impl Into<Self>) -> MaskW {
        other.into().lt(self)
    }

    #[inline(always)]
    pub fn eq(self, other: impl Into<Self>) -> MaskW {
        MaskW(self.0.simd_eq(other.into().0))
    }
}

impl From<f32> for FloatW {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl Select for FloatW {
    #[inline(always)]
    fn select(mask: MaskW, if_true: Self, if_false: Self) -> Self {
        Self(mask.0.select(if_true.0, if_false.0))
    }
}

impl Neg for FloatW {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident,)*) => {$(
        impl<T: Into<FloatW>> $trait<T> for FloatW {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.into().0))
            }
        }

        impl $trait<FloatW> for f32 {
            type Output = FloatW;

            #[inline(always)]
            fn $method(self, other: FloatW) -> FloatW {
                FloatW::splat(self).$method(other)
            }
        }

        impl<T: Into<FloatW>> $assign_trait<T> for FloatW {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
}

impl MaskW {
    #[inline(always)]
    pub fn from_lanes(lanes: [bool; LANES]) -> Self {
        Self(bytemuck::cast(each_lane(|lane| u32::MAX * u32::from(lanes[lane]))))
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> bool {
        self.0.to_bitmask() >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any()
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        self.0.all()
    }

    #[inline(always)]
    pub fn select<T: Select>(self, if_true: T, if_false: T) -> T {
        T::select(self, if_true, if_false)
    }
}

impl BitAnd for MaskW {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for MaskW {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for MaskW {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl Not for MaskW {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The x, y, z and w of each lane's vector.
#[inline(always)]
pub fn transpose_from_lanes(lanes: [Vec4; LANES]) -> [FloatW; 4] {
    #[cfg(target_feature = "avx2")]
    let rows = {
        let [a, b, c, d, e, f, g, h] = lanes;
        [join(a, e), join(b, f), join(c, g), join(d, h)]
    };
    #[cfg(not(target_feature = "avx2"))]
    let rows = bytemuck::cast(lanes);
    let [x, y, z, w] = transpose_blocks(rows);
    [FloatW(x), FloatW(y), FloatW(z), FloatW(w)]
}

#[cfg(target_feature = "avx2")]
#[inline(always)]
fn join(low: Vec4, high: Vec4) -> Register {
    bytemuck::cast([low, high])
}

/// The inverse of `transpose_from_lanes`.
#[inline(always)]
pub fn transpose_to_lanes([x, y, z, w]: [FloatW; 4]) -> [Vec4; LANES] {
    let rows: [[Vec4; LANES / 4]; 4] = bytemuck::cast(transpose_blocks([x.0, y.0, z.0, w.0]));
    each_lane(|lane| rows[lane % 4][lane / 4])
}

#[cfg(not(target_feature = "avx2"))]
#[inline(always)]
fn transpose_blocks(rows: [Register; 4]) -> [Register; 4] {
    Register::transpose(rows)
}

/// Transposes the registers' low halves as one 4 × 4 matrix, and their high halves as another.
#[cfg(target_feature = "avx2")]
#[inline(always)]
fn transpose_blocks([a, b, c, d]: [Register; 4]) -> [Register; 4] {
    let (ac_low, ac_high) = (interleave::<0>(a, c), interleave::<2>(a, c));
    let (bd_low, bd_high) = (interleave::<0>(b, d), interleave::<2>(b, d));
    [
        interleave::<0>(ac_low, bd_low),
        interleave::<2>(ac_low, bd_low),
        interleave::<0>(ac_high, bd_high),
        interleave::<2>(ac_high, bd_high),
    ]
}

/// Interleaves the elements `K` and `K` + 1 of each half. `wide` has no such method, and this is the
/// form that compiles to one instruction.
#[cfg(target_feature = "avx2")]
#[inline(always)]
fn interleave<const K: u32>(a: Register, b: Register) -> Register {
    let order = wide::u32x8::from_array([K, K, K + 1, K + 1, K + 4, K + 4, K + 5, K + 5]);
    let is_even: Register = bytemuck::cast([-1, 0, -1, 0, -1, 0, -1, 0_i32]);
    is_even.select(a.shuffle(order), b.shuffle(order))
}
