globalThis.__maskproxy = () => {};
