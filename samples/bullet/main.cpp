// Drops a tower of boxes in Bullet, one step a frame.
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <visor/bullet.hpp>
#include <visor/visor.hpp>

int main() {
    visor::profile_bullet();

    btBoxShape box({0.5F, 0.5F, 0.5F});
    btStaticPlaneShape ground({0, 1, 0}, 0);
    std::deque<btRigidBody> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

    world.addRigidBody(&bodies.emplace_back(0.0F, nullptr, &ground));
    for (int level = 1; level <= 50; ++level) {
        btRigidBody& body = bodies.emplace_back(1.0F, nullptr, &box, btVector3(0.2F, 0.2F, 0.2F));
        body.translate(btVector3(0.05F, 1.1F, 0) * static_cast<btScalar>(level));
        world.addRigidBody(&body);
    }

    VISOR_FRAME();
    for (int frame = 0; frame < 120; ++frame) {
        {
            VISOR_ZONE("physics");
            world.stepSimulation(1.0F / 60, 0);
        }
        VISOR_FRAME();
    }
}
