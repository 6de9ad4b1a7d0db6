import { type Id, indexOf } from "./handle.ts";
import { ROOT_SCOPE } from "./records.ts";
import type { World } from "./world.ts";

export interface ScopeNode {
  id: Id;
  /** The coroutines in it, not counting those in scopes inside it. */
  members: number;
}

export interface TreeRow {
  /** A scope, or the index of a slot. */
  node: ScopeNode | number;
  depth: number;
  hasChildren: boolean;
}

interface Branch extends ScopeNode {
  scopes: Branch[];
  /** The members that no coroutine owns. */
  slots: number[];
}

/** Scopes and coroutines count their ids separately, so a folded row's key says which it is. */
export function foldKey(world: World, node: TreeRow["node"]): string {
  return typeof node === "number" ? (world.tenant(node)?.id ?? "") : `scope ${node.id}`;
}

/** The branch for a scope, made along with those around it if need be. */
function branchOf(world: World, branches: Map<Id, Branch>, id: Id): Branch {
  let inner: Branch | undefined;
  for (let at = id; ; at = world.scope(at)?.parent ?? ROOT_SCOPE) {
    const known = branches.get(at);
    const branch = known ?? { id: at, members: 0, scopes: [], slots: [] };
    branches.set(at, branch);
    if (inner) branch.scopes.push(inner);
    if (known) return branches.get(id) ?? branch;
    inner = branch;
  }
}

function gather(world: World): { root: Branch; owned: Map<number, number[]> } {
  const root: Branch = { id: ROOT_SCOPE, members: 0, scopes: [], slots: [] };
  const branches = new Map([[ROOT_SCOPE, root]]);
  const owned = new Map<number, number[]>();
  for (let index = 0; index < world.slots; index++) {
    const start = world.tenant(index);
    if (!start) continue;
    const branch = start.scope ? branchOf(world, branches, start.scope) : root;
    branch.members++;
    if (start.owner && world.holds(start.owner)) {
      const owner = indexOf(start.owner);
      const siblings = owned.get(owner);
      if (siblings) siblings.push(index);
      else owned.set(owner, [index]);
    } else {
      branch.slots.push(index);
    }
  }
  return { root, owned };
}

/** Scopes, the coroutines in them and what those own, depth first, less what is folded away. */
export function treeRows(world: World, folded: ReadonlySet<string>): TreeRow[] {
  const { root, owned } = gather(world);
  const rows: TreeRow[] = [];
  // Await chains can be far deeper than the call stack.
  const pending: { node: Branch | number; depth: number }[] = [{ node: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    const children = typeof node === "number" ? owned.get(node) : [...node.slots, ...node.scopes];
    rows.push({ node, depth, hasChildren: Boolean(children?.length) });
    if (!children || folded.has(foldKey(world, node))) continue;
    for (let i = children.length - 1; i >= 0; i--) {
      pending.push({ node: children[i], depth: depth + 1 });
    }
  }
  return rows;
}
