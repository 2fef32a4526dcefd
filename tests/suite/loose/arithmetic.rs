//! Rewrites a shader's arithmetic within what WGSL allows (its section "Floating Point Evaluation").
//!
//! | written | computed |
//! | --- | --- |
//! | a × b + c, `dot`, `cross`, a matrix times a vector | with fused multiply-adds |
//! | (a + b) + c, and the like with − | as (a + c) + b |
//! | a / b | as a × (1 / b), with the reciprocal off by up to one ULP |
//! | `sqrt`, `inverseSqrt`, `length`, `distance`, `normalize`, `exp` | off by up to one ULP |

use std::collections::HashMap;

use naga::valid::{Capabilities, FunctionInfo, ValidationFlags, Validator};
use naga::{
    Arena, BinaryOperator as Op, Block, Expression, Function, Handle, MathFunction as Math, Module,
    Range, Scalar, Span, Statement, Type, TypeInner, UnaryOperator, UniqueArena, VectorSize,
};

type Value = Handle<Expression>;

/// WGSL functions named `loose_NAME_SIZE`, which the rewritten expressions call. Lavapipe's own
/// `fma` rounds twice, so the product is taken in `f64`, where it is exact.
fn helpers() -> String {
    let mut text = String::new();
    for n in 1..=4 {
        let of = |scalar: &str| if n == 1 { scalar.into() } else { format!("vec{n}<{scalar}>") };
        let [f, d, u] = ["f32", "f64", "u32"].map(of);
        // The error is a hash of the value, so that it is the same on every run. A value with few
        // bits, such as 1, stays exact, as it does on real GPUs.
        text += &format!(
            "fn loose_fma_{n}(a: {f}, b: {f}, c: {f}) -> {f} {{ return {f}({d}(a) * {d}(b) + {d}(c)); }}
            fn loose_ulp_{n}(x: {f}) -> {f} {{
                let bits = bitcast<{u}>(x);
                let hash = (bits * 2654435761u) >> {u}(16u);
                let off = bits + ((3u * hash) >> {u}(16u)) - 1u;
                return bitcast<{f}>(select(off, bits, (bits & {u}(0xfffu)) == {u}()));
            }}
            fn loose_divide_{n}(a: {f}, b: {f}) -> {f} {{ return a * loose_ulp_{n}(1.0 / b); }}\n"
        );
    }
    let chain = |n: u32, size: u32, factors: &dyn Fn(u32) -> [String; 2]| {
        let fuse = |sum, k| format!("loose_fma_{size}({}, {sum})", factors(k).join(", "));
        (1..n).fold(factors(0).join(" * "), fuse)
    };
    for n in 2..=4 {
        let dot = chain(n, 1, &|k| [format!("a[{k}]"), format!("b[{k}]")]);
        text += &format!(
            "fn loose_dot_{n}(a: vec{n}f, b: vec{n}f) -> f32 {{ return {dot}; }}
            fn loose_normalize_{n}(a: vec{n}f) -> vec{n}f {{
                return a * loose_ulp_1(inverseSqrt(loose_dot_{n}(a, a)));
            }}\n"
        );
        for columns in 2..=4 {
            let matrix = format!("mat{columns}x{n}f");
            let sum = chain(columns, n, &|k| [format!("m[{k}]"), format!("vec{n}f(v[{k}])")]);
            let dots = Vec::from_iter((0..columns).map(|k| format!("loose_dot_{n}(v, m[{k}])")));
            text += &format!(
                "fn loose_matrix_vector_{columns}{n}(m: {matrix}, v: vec{columns}f) -> vec{n}f {{ return {sum}; }}
                fn loose_vector_matrix_{columns}{n}(v: vec{n}f, m: {matrix}) -> vec{columns}f {{ return vec{columns}f({}); }}\n",
                dots.join(", ")
            );
        }
    }
    text + "fn loose_cross_3(a: vec3f, b: vec3f) -> vec3f {
        return loose_fma_3(a.yzx, b.zxy, -(a.zxy * b.yzx));
    }\n"
}

/// Parses a shader, and rewrites every function in it.
pub fn loosen(text: &str) -> Module {
    // The helpers come first, because naga wants a function declared before its callers.
    let text = helpers() + text;
    let mut module = naga::front::wgsl::parse_str(&text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::FLOAT64).validate(&module).unwrap();
    let helper = |(handle, function): (_, &Function)| {
        Some((function.name.as_ref()?.strip_prefix("loose_")?.to_owned(), handle))
    };
    let helpers: HashMap<_, _> = module.functions.iter().filter_map(helper).collect();
    let Module { functions, entry_points, types, .. } = &mut module;
    let functions = functions
        .iter_mut()
        .skip(helpers.len())
        .map(|(handle, function)| (function, &info[handle]));
    let kernels = entry_points.iter_mut().enumerate();
    let kernels = kernels.map(|(index, entry)| (&mut entry.function, info.get_entry_point(index)));
    for (function, info) in functions.chain(kernels) {
        let old = std::mem::take(&mut function.expressions);
        let (new, renamed, statements) = Default::default();
        Rewriter { old: &old, info, types, helpers: &helpers, new, renamed, statements }
            .run(function);
    }
    module
}

/// Builds a function's expressions anew, in their order.
struct Rewriter<'a> {
    old: &'a Arena<Expression>,
    info: &'a FunctionInfo,
    types: &'a UniqueArena<Type>,
    helpers: &'a HashMap<String, Handle<Function>>,
    new: Arena<Expression>,
    /// For each old expression so far: what stands for it, and the statements that compute that.
    renamed: Vec<Value>,
    statements: Vec<Block>,
}

impl Rewriter<'_> {
    fn run(mut self, function: &mut Function) {
        for (handle, _) in self.old.iter() {
            self.statements.push(Block::new());
            let value = self.loosened(handle).unwrap_or_else(|| self.copy(handle));
            self.renamed.push(value);
        }
        function.body = self.block(&function.body);
        function.named_expressions.clear();
        let locals = function.local_variables.iter_mut();
        self.rename(locals.filter_map(|(_, local)| local.init.as_mut()));
        function.expressions = self.new;
    }

    /// The loose form of an expression, if it has one.
    fn loosened(&mut self, handle: Value) -> Option<Value> {
        let size = self.float_count(handle)?;
        Some(match self.old[handle] {
            Expression::Binary { op: op @ (Op::Add | Op::Subtract), left, right } => {
                self.fused(op, left, right, size).or_else(|| self.reassociated(op, left, right))?
            }
            Expression::Binary { op: Op::Divide, left, right } => {
                let arguments = [left, right].map(|operand| self.widened(operand, size));
                self.call(format!("divide_{size}"), &arguments)
            }
            Expression::Binary { op: Op::Multiply, left, right } => {
                let (name, columns, rows) = match [left, right].map(|operand| self.type_of(operand))
                {
                    [&TypeInner::Matrix { columns, rows, .. }, _] => {
                        ("matrix_vector", columns, rows)
                    }
                    [_, &TypeInner::Matrix { columns, rows, .. }] => {
                        ("vector_matrix", columns, rows)
                    }
                    _ => return None,
                };
                let arguments = [left, right].map(|operand| self.renamed[operand.index()]);
                self.call(format!("{name}_{}{}", columns as u32, rows as u32), &arguments)
            }
            Expression::Math {
                fun: fun @ (Math::Dot | Math::Cross | Math::Normalize),
                arg,
                arg1,
                ..
            } => {
                let name = format!("{fun:?}_{}", self.float_count(arg)?).to_lowercase();
                let operands = [arg].into_iter().chain(arg1);
                self.call(
                    name,
                    &Vec::from_iter(operands.map(|operand| self.renamed[operand.index()])),
                )
            }
            Expression::Math {
                fun: Math::Sqrt | Math::InverseSqrt | Math::Length | Math::Distance | Math::Exp,
                ..
            } => {
                let exact = self.copy(handle);
                self.call(format!("ulp_{size}"), &[exact])
            }
            _ => return None,
        })
    }

    /// `left op right` as one multiply-add, if either is a product.
    fn fused(&mut self, op: Op, left: Value, right: Value, size: u32) -> Option<Value> {
        let factors = |value: Value| match self.old[value] {
            Expression::Binary { op: Op::Multiply, left, right } => {
                self.float_count(left).and(self.float_count(right)).map(|_| [left, right])
            }
            _ => None,
        };
        // `subtracted` is the argument that the minus sign of a difference goes to.
        let (operands, subtracted) = (factors(left).map(|[a, b]| ([a, b, right], 2)))
            .or(factors(right).map(|[a, b]| ([a, b, left], 0)))?;
        let mut arguments = operands.map(|operand| self.widened(operand, size));
        if op == Op::Subtract {
            let expr = arguments[subtracted];
            arguments[subtracted] =
                self.emit(Expression::Unary { op: UnaryOperator::Negate, expr });
        }
        Some(self.call(format!("fma_{size}"), &arguments))
    }

    /// `(a inner b) op c` as `(a op c) inner b`.
    fn reassociated(&mut self, op: Op, left: Value, c: Value) -> Option<Value> {
        let Expression::Binary { op: inner @ (Op::Add | Op::Subtract), left: a, right: b } =
            self.old[left]
        else {
            return None;
        };
        let [a, b, c] = [a, b, c].map(|operand| self.renamed[operand.index()]);
        let first = self.emit(Expression::Binary { op, left: a, right: c });
        Some(self.emit(Expression::Binary { op: inner, left: first, right: b }))
    }

    fn type_of(&self, old: Value) -> &TypeInner {
        self.info[old].ty.inner_with(self.types)
    }

    /// 1 for an `f32`, the size of a vector of them, and otherwise `None`.
    fn float_count(&self, old: Value) -> Option<u32> {
        match *self.type_of(old) {
            TypeInner::Scalar(Scalar::F32) => Some(1),
            TypeInner::Vector { size, scalar: Scalar::F32 } => Some(size as u32),
            _ => None,
        }
    }

    /// What stands for an old expression, as a vector of `size` if it was a scalar.
    fn widened(&mut self, old: Value, size: u32) -> Value {
        let value = self.renamed[old.index()];
        if self.float_count(old) == Some(size) {
            return value;
        }
        let size = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad][size as usize - 2];
        self.emit(Expression::Splat { size, value })
    }

    fn call(&mut self, helper: String, arguments: &[Value]) -> Value {
        let function = self.helpers[&helper];
        let result = self.new.append(Expression::CallResult(function), Span::UNDEFINED);
        self.push(Statement::Call {
            function,
            arguments: arguments.to_vec(),
            result: Some(result),
        });
        result
    }

    /// Adds an expression. Its `Emit` is used only if the old one was emitted too.
    fn emit(&mut self, expression: Expression) -> Value {
        let value = self.new.append(expression, Span::UNDEFINED);
        self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        value
    }

    fn push(&mut self, statement: Statement) {
        self.statements.last_mut().unwrap().push(statement, Span::UNDEFINED);
    }

    fn rename<'v>(&self, values: impl IntoIterator<Item = &'v mut Value>) {
        values.into_iter().for_each(|value| *value = self.renamed[value.index()]);
    }

    fn copy(&mut self, old: Value) -> Value {
        use Expression::*;
        let mut expression = self.old[old].clone();
        match &mut expression {
            Literal(_) | Constant(_) | ZeroValue(_) | FunctionArgument(_) | GlobalVariable(_) => {}
            LocalVariable(_) | CallResult(_) | AtomicResult { .. } => {}
            WorkGroupUniformLoadResult { .. } => {}
            AccessIndex { base: a, .. } | Splat { value: a, .. } | Swizzle { vector: a, .. } => {
                self.rename([a])
            }
            Load { pointer: a } | Unary { expr: a, .. } | As { expr: a, .. } => self.rename([a]),
            Relational { argument: a, .. } | ArrayLength(a) => self.rename([a]),
            Access { base: a, index: b } | Binary { left: a, right: b, .. } => self.rename([a, b]),
            Select { condition, accept, reject } => self.rename([condition, accept, reject]),
            Math { arg, arg1, arg2, arg3, .. } => {
                self.rename([arg1, arg2, arg3].into_iter().flatten().chain([arg]))
            }
            Compose { components, .. } => self.rename(components),
            ImageLoad { image, coordinate, level, .. } => {
                self.rename(level.iter_mut().chain([image, coordinate]))
            }
            other => panic!("cannot rewrite {other:?}"),
        }
        self.emit(expression)
    }

    fn block(&self, old: &Block) -> Block {
        use Statement::*;
        let mut block = naga::Block::new();
        for mut statement in old.iter().cloned() {
            match &mut statement {
                Emit(range) => {
                    range.for_each(|value| {
                        block.extend_block(self.statements[value.index()].clone())
                    });
                    continue;
                }
                Break | Continue | ControlBarrier(_) => {}
                Block(inner) => *inner = self.block(inner),
                If { condition, accept, reject } => {
                    self.rename([condition]);
                    (*accept, *reject) = (self.block(accept), self.block(reject));
                }
                Switch { selector, cases } => {
                    self.rename([selector]);
                    cases.iter_mut().for_each(|case| case.body = self.block(&case.body));
                }
                Loop { body, continuing, break_if } => {
                    self.rename(break_if);
                    (*body, *continuing) = (self.block(body), self.block(continuing));
                }
                Return { value } => self.rename(value),
                Store { pointer, value } => self.rename([pointer, value]),
                Atomic { pointer, value, result, .. } => {
                    self.rename([pointer, value].into_iter().chain(result))
                }
                WorkGroupUniformLoad { pointer, result } => self.rename([pointer, result]),
                Call { arguments, result, .. } => self.rename(arguments.iter_mut().chain(result)),
                other => panic!("cannot rewrite {other:?}"),
            }
            block.push(statement, Span::UNDEFINED);
        }
        block
    }
}
