/** The shim's entry. */

/** @type {(realm: Realm) => void} */
export const installShim = () => {};
/** @type {() => void} */
export const noticeChanges = () => {};
