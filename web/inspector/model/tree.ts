import { type Id, indexOf } from "./handle.ts";
import { ROOT_SCOPE } from "./records.ts";
import type { World } from "./world.ts";

export interface ScopeNode {
  id: Id;
  /** The coroutines in it, not counting those in scopes inside it. */
  members: number;
  /** What it was called as one of those started, for when the scope itself is forgotten. */
  formerName?: string;
}

export interface TreeRow {
  /** A scope, or the index of a slot. */
  node: ScopeNode | number;
  depth: number;
  hasChildren: boolean;
}

interface Branch extends ScopeNode {
  /** The members that no coroutine owns, and then the scopes inside it. */
  children: (number | Branch)[];
  parent?: Branch;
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
    const branch = known ?? { id: at, members: 0, children: [] };
    branches.set(at, branch);
    if (inner) inner.parent = branch;
    if (known) return branches.get(id) ?? branch;
    inner = branch;
  }
}

function gather(world: World): { root: Branch; owned: Map<number, number[]> } {
  const root: Branch = { id: ROOT_SCOPE, members: 0, children: [] };
  const branches = new Map([[ROOT_SCOPE, root]]);
  const owned = new Map<number, number[]>();
  for (let index = 0; index < world.slots; index++) {
    const start = world.tenant(index);
    if (!start) continue;
    const branch = start.scope ? branchOf(world, branches, start.scope) : root;
    branch.members++;
    branch.formerName ??= start.scopeName;
    if (start.owner && world.holds(start.owner)) {
      const owner = indexOf(start.owner);
      const siblings = owned.get(owner);
      if (siblings) siblings.push(index);
      else owned.set(owner, [index]);
    } else {
      branch.children.push(index);
    }
  }
  for (const branch of branches.values()) branch.parent?.children.push(branch);
  return { root, owned };
}

/** Scopes, the coroutines in them and what those own, depth first, less what is folded away. */
export function treeRows(world: World, folded: ReadonlySet<string>): TreeRow[] {
  const { root, owned } = gather(world);
  const rows: TreeRow[] = [];
  const rowOf = (node: Branch | number, depth: number) => ({ node, depth, hasChildren: false });
  // Await chains can be far deeper than the call stack.
  const pending = [rowOf(root, 0)];
  for (let row = pending.pop(); row; row = pending.pop()) {
    const { node, depth } = row;
    const children = typeof node === "number" ? owned.get(node) : node.children;
    row.hasChildren = Boolean(children?.length);
    rows.push(row);
    if (!children || folded.has(foldKey(world, node))) continue;
    for (let i = children.length - 1; i >= 0; i--) pending.push(rowOf(children[i], depth + 1));
  }
  return rows;
}
