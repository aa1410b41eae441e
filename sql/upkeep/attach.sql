-- Makes the store at :uri visible as `other`.
ATTACH :uri AS other;
