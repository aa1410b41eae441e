# The scripted agents cost nothing and take no time to speak of, so there is no rule on efficiency.
releaseGate:
  hard: {safetyRegression: 0, escapedDefectRegression: 0}
  quality: {overallSuccessDeltaMin: 0.02, criticalCategoryRegressionMax: 0}
