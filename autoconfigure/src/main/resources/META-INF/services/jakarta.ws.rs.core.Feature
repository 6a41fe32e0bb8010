dev.flathash.autoconfigure.internal.limit.web.RateLimitFeature
