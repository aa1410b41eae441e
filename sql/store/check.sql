-- What is the first fault in the store's pages? 'ok' if there is none.
PRAGMA main.quick_check(1);
