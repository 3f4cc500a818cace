//! Levels that run the engine on trial, as singleton consistencies do.

use relsieve_model::VarId;

use crate::{Engine, Halt};

/// A filtering algorithm that assigns values on trial and looks at what follows. It is a layer
/// around the engine's level, and layers nest.
pub trait Probing: Send {
    /// Reaches its fixpoint. Meanwhile [`Engine::enforce`] enforces the level beneath this layer.
    /// Deletions that stay go through `pruner`, and so does the propagation that follows them.
    fn enforce(&mut self, engine: &mut Engine, pruner: &mut dyn Pruner) -> Result<(), Halt>;
}

/// Tries again, on an engine that may have fewer constraints, to show that a value must go.
pub type Refutation<'a> = dyn FnMut(&mut Engine) -> Result<bool, Halt> + 'a;

/// Makes the deletions that stay, so that an explanation can watch them.
pub trait Pruner {
    /// Brings the propagators to their fixpoint.
    fn propagate(&mut self, engine: &mut Engine) -> Result<(), Halt>;

    /// Deletes a value that a probe has refuted.
    fn delete(
        &mut self,
        engine: &mut Engine,
        var: VarId,
        value: usize,
        refutation: &mut Refutation,
    ) -> Result<(), Halt>;
}

/// The pruner of a run that nobody explains.
pub struct Unwatched;

impl Pruner for Unwatched {
    fn propagate(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        engine.propagate()
    }

    fn delete(
        &mut self,
        engine: &mut Engine,
        var: VarId,
        value: usize,
        _: &mut Refutation,
    ) -> Result<(), Halt> {
        engine.store.remove(var, value)
    }
}
