//! Wide vectors, with the methods of glam's.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::float::{
    FloatW, LANES, MaskW, Select, each_lane, transpose_from_lanes, transpose_to_lanes,
};
use crate::pipeline::constants::RUNAWAY_SPEED;

macro_rules! operator {
    ($name:ident { $($c:ident)+ } $trait:ident $method:ident $assign_trait:ident $assign:ident) => {
        impl<T: Into<$name>> $trait<T> for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self { $($c: self.$c.$method(other.$c)),+ }
            }
        }

        impl<T: Into<$name>> $assign_trait<T> for $name {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }
    };
}

/// Defines a wide vector. An operand may be such a vector, a glam vector or a scalar.
macro_rules! wide_vector {
    ($name:ident, $new:ident, $narrow:ident { $($c:ident)+ }) => {
        #[derive(Clone, Copy)]
        pub struct $name { $(pub $c: FloatW),+ }

        #[inline(always)]
        pub fn $new($($c: FloatW),+) -> $name {
            $name { $($c),+ }
        }

        // Not every size of vector has a use for every method.
        #[allow(dead_code)]
        impl $name {
            pub const ZERO: Self = Self { $($c: FloatW::ZERO),+ };

            #[inline(always)]
            pub fn element_sum(self) -> FloatW {
                wide_vector!(@reduce add $((self.$c))+)
            }

            #[inline(always)]
            pub fn min_element(self) -> FloatW {
                wide_vector!(@reduce min $((self.$c))+)
            }

            #[inline(always)]
            pub fn max_element(self) -> FloatW {
                wide_vector!(@reduce max $((self.$c))+)
            }

            #[inline(always)]
            pub fn dot(self, other: Self) -> FloatW {
                (self * other).element_sum()
            }

            #[inline(always)]
            pub fn length_squared(self) -> FloatW {
                self.dot(self)
            }

            #[inline(always)]
            pub fn length(self) -> FloatW {
                self.length_squared().sqrt()
            }

            #[inline(always)]
            pub fn normalize(self) -> Self {
                self / self.length()
            }

            #[inline(always)]
            pub fn abs(self) -> Self {
                Self { $($c: self.$c.abs()),+ }
            }

            #[inline(always)]
            pub fn sqrt(self) -> Self {
                Self { $($c: self.$c.sqrt()),+ }
            }

            #[inline(always)]
            pub fn min(self, other: impl Into<Self>) -> Self {
                let other = other.into();
                Self { $($c: self.$c.min(other.$c)),+ }
            }

            #[inline(always)]
            pub fn max(self, other: impl Into<Self>) -> Self {
                let other = other.into();
                Self { $($c: self.$c.max(other.$c)),+ }
            }

            #[inline(always)]
            pub fn is_zero(self) -> MaskW {
                $(self.$c.eq(0.0))&+
            }
        }

        impl From<FloatW> for $name {
            #[inline(always)]
            fn from(value: FloatW) -> Self {
                Self { $($c: value),+ }
            }
        }

        impl From<f32> for $name {
            #[inline(always)]
            fn from(value: f32) -> Self {
                FloatW::splat(value).into()
            }
        }

        impl From<$narrow> for $name {
            #[inline(always)]
            fn from(value: $narrow) -> Self {
                Self { $($c: value.$c.into()),+ }
            }
        }

        impl Select for $name {
            #[inline(always)]
            fn select(mask: MaskW, if_true: Self, if_false: Self) -> Self {
                Self { $($c: mask.select(if_true.$c, if_false.$c)),+ }
            }
        }

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($c: -self.$c),+ }
            }
        }

        impl Mul<$name> for FloatW {
            type Output = $name;

            #[inline(always)]
            fn mul(self, vector: $name) -> $name {
                vector * self
            }
        }

        impl Mul<$name> for f32 {
            type Output = $name;

            #[inline(always)]
            fn mul(self, vector: $name) -> $name {
                vector * self
            }
        }

        operator!($name { $($c)+ } Add add AddAssign add_assign);
        operator!($name { $($c)+ } Sub sub SubAssign sub_assign);
        operator!($name { $($c)+ } Mul mul MulAssign mul_assign);
        operator!($name { $($c)+ } Div div DivAssign div_assign);
    };
    // Opposite points of a face are combined first, so that a symmetric load cancels exactly.
    (@reduce $f:ident $x:tt $y:tt $z:tt $w:tt) => { $x.$f($z).$f($y.$f($w)) };
    (@reduce $f:ident $x:tt $($rest:tt)+) => { $x$(.$f($rest))+ };
}

wide_vector!(Vec2W, vec2w, Vec2 { x y });
wide_vector!(Vec3W, vec3w, Vec3 { x y z });
wide_vector!(Vec4W, vec4w, Vec4 { x y z w });

impl Vec2W {
    #[inline(always)]
    pub fn extend(self, z: FloatW) -> Vec3W {
        vec3w(self.x, self.y, z)
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Vec2; LANES] {
        let (x, y) = (self.x.to_lanes(), self.y.to_lanes());
        each_lane(|lane| Vec2::new(x[lane], y[lane]))
    }
}

impl Vec3W {
    #[inline(always)]
    pub fn from_fn(f: impl Fn(usize) -> Vec3) -> Self {
        let lanes = each_lane(f);
        vec3w(
            FloatW::from_lanes(each_lane(|lane| lanes[lane].x)),
            FloatW::from_lanes(each_lane(|lane| lanes[lane].y)),
            FloatW::from_lanes(each_lane(|lane| lanes[lane].z)),
        )
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        vec3w(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The unit axis of the largest component. In a tie, the first wins.
    #[inline(always)]
    pub fn largest_axis(self) -> Self {
        let x_or_y = self.y.gt(self.x).select(Self::from(Vec3::Y), Vec3::X.into());
        self.z.gt(self.x.max(self.y)).select(Vec3::Z.into(), x_or_y)
    }

    /// Whether every component is finite and smaller in magnitude than `RUNAWAY_SPEED`.
    #[inline(always)]
    pub fn is_bounded(self) -> MaskW {
        let Self { x, y, z } = self.abs();
        x.lt(RUNAWAY_SPEED) & y.lt(RUNAWAY_SPEED) & z.lt(RUNAWAY_SPEED)
    }

    #[inline(always)]
    pub fn xy(self) -> Vec2W {
        vec2w(self.x, self.y)
    }

    #[inline(always)]
    pub fn with_x(self, x: FloatW) -> Self {
        Self { x, ..self }
    }

    #[inline(always)]
    pub fn extend(self, w: FloatW) -> Vec4W {
        vec4w(self.x, self.y, self.z, w)
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Vec3A; LANES] {
        bytemuck::cast(self.extend(FloatW::ZERO).to_lanes())
    }
}

impl Vec4W {
    #[inline(always)]
    pub fn from_lanes(lanes: [Vec4; LANES]) -> Self {
        Self::from_array(transpose_from_lanes(lanes))
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Vec4; LANES] {
        transpose_to_lanes(self.to_array())
    }

    #[inline(always)]
    pub fn from_array([x, y, z, w]: [FloatW; 4]) -> Self {
        Self { x, y, z, w }
    }

    #[inline(always)]
    pub fn to_array(self) -> [FloatW; 4] {
        [self.x, self.y, self.z, self.w]
    }

    #[inline(always)]
    pub fn truncate(self) -> Vec3W {
        vec3w(self.x, self.y, self.z)
    }

    #[inline(always)]
    pub fn cmpgt(self, other: impl Into<Self>) -> [MaskW; 4] {
        let other = other.into();
        [self.x.gt(other.x), self.y.gt(other.y), self.z.gt(other.z), self.w.gt(other.w)]
    }

    #[inline(always)]
    pub fn cmplt(self, other: impl Into<Self>) -> [MaskW; 4] {
        other.into().cmpgt(self)
    }

    /// Selects with a mask for each component.
    #[inline(always)]
    pub fn select([x, y, z, w]: [MaskW; 4], if_true: Self, if_false: Self) -> Self {
        vec4w(
            x.select(if_true.x, if_false.x),
            y.select(if_true.y, if_false.y),
            z.select(if_true.z, if_false.z),
            w.select(if_true.w, if_false.w),
        )
    }

    /// `value` in the components of `masks`, and zero in the others.
    #[inline(always)]
    pub fn masked(masks: [MaskW; 4], value: Self) -> Self {
        Self::select(masks, value, Self::ZERO)
    }
}
